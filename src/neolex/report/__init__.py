"""The look that report.html and the explorer share: templates, styles and charts."""
