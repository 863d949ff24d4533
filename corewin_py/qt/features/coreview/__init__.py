"""Core views: live listings of core, as many as the user likes."""
