"""The wheel has every file that an installed copy reads."""

from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).resolve().parent.parent
# Where each folder of the checkout is looked for, once it is installed.
PLACES = {
    "bulawa": "bulawa",
    "dsl": "dsl",
    "interpreter": "interpreter",
    "grammar": "dsl/grammar",
    "games": "bulawa/games",
}


def test_the_wheel_has_every_file_of_the_product_and_no_other():
    files = WheelBuilder(str(ROOT)).recurse_included_files()
    packed = {Path(each.distribution_path) for each in files}
    wanted = {
        place / path.relative_to(ROOT / folder)
        for folder, place in PLACES.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and path.name != ".DS_Store"
    }
    assert packed == wanted
    data = {".c", ".h", ".css", ".html", ".lark", ".po", ".rules", ".svg", ".ttf", ".typ"}
    assert data <= {each.suffix for each in packed}
