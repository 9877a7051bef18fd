"""EDCEM-CPM: the scheme, preprocessing, clustering, training and scoring."""
