"""What the page needs, as it ships: fonts, and the scripts that `workbench/page` builds."""
