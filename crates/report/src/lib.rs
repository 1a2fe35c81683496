//! Answers as tables, charts and standalone reports.
