"""Getting into the admin, who may do what there, and how the site is doing."""
