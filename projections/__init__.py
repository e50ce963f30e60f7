"""Everything derived for reading: status, narration, SQL views, reports and pages."""
