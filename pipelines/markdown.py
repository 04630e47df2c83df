"""Tables as the docs hold them."""


def print_table(header: list[str], rows: list[list[str]]) -> None:
    lines = [header, ["---"] * len(header), *rows]
    print("".join(f"| {' | '.join(line)} |\n" for line in lines))
