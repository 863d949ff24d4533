"""Checking the warriors alone after each reload, and the Check panel."""
