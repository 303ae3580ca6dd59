"""The scripts of the site's pages. seqlens.site builds the site around them."""
