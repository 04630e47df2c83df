"""The try-it page's files. Being a package puts them in the wheel."""
