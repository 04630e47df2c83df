"""The evidence behind the language check: `build` makes it, and `measure` tries it."""
