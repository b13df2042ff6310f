"""One's own deployed skill, through Amazon's Skill Management API."""
