"""Where weights come from: experts (AHP, Delphi), the data (entropy, CRITIC), or both."""
