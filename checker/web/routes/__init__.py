"""Handles HTTP: reads each request, calls a service, and renders a page."""
