"""The main window, its menus, toolbar and workspace files."""
