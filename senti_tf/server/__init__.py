"""A local server that speaks TF Serving's REST API and offers a try-it page."""
