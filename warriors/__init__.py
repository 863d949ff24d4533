"""The bundled warriors."""
