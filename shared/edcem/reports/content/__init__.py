"""What each kind of report says, written once as an Outline for every format."""
