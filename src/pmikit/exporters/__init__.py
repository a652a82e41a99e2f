"""Write vectors, tables and networks for other tools."""
