"""Plans which states to try, tries them, and confirms what they show."""
