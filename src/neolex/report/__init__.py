"""Templates and charts for report.html and the explorer."""
