"""Lights Out and ShapeShifter, as a stuck player uses them."""

import json
import re

from browsers import also_in_firefox
from playwright.sync_api import Locator, Route, expect
from served import LONG_LIST, PageTest

SAVED_GAME = {
    "modulus": 3,
    "goal": 0,
    "board": ["220", "020"],
    "shapes": [["11"], ["1"]],
}
THREE_SHAPES = {
    "modulus": 3,
    "goal": 0,
    "board": ["2202", "0002", "2000"],
    "shapes": [["11"], ["1"], ["1", "1"]],
}


def game_page(*row: str) -> str:
    """The real game's page, for one row of `ash` and `elm` and a one-cell shape for each `ash`."""
    cells = "".join(f'imgLocStr[{x}][0] = "{name}"\n' for x, name in enumerate(row))
    cycle = '<td><img src="arrow.gif"></td>'.join(
        f'<td><img src="{name}_0.gif">{label}</td>'
        for name, label in [("ash", ""), ("elm", "<br><b>GOAL</b>"), ("ash", "")]
    )
    shape = '<td><table><tr><td><img src="square.gif"></td></tr></table></td>'
    rest = shape * (row.count("ash") - 1)
    return (
        f"<html><table><tr><td><script>\n{cells}gX = {len(row)};\ngY = 1;\n</script>\n"
        f'<table bordercolor="gray"><tr><td><table><tr>{cycle}</tr></table></td></tr></table>\n'
        f"<b>ACTIVE SHAPE</b><table><tr>{shape}</tr></table>\n"
        f"<b>NEXT SHAPES</b><table><tr>{rest}</tr></table>\n</td></tr></table></html>\n"
    )


def after_clicks(rows: list[str], copied: str) -> set[tuple[int, int]]:
    """The lights that are on after the clicks in a copied list, counted from 1."""
    cells = {
        (row, col): light == "1"
        for row, line in enumerate(rows, 1)
        for col, light in enumerate(line, 1)
    }
    for row, col in re.findall(r"row (\d+), column (\d+)", copied):
        for cell in cells:
            cells[cell] ^= abs(cell[0] - int(row)) + abs(cell[1] - int(col)) <= 1
    return {cell for cell, is_on in cells.items() if is_on}


class GameTest(PageTest):
    def paste(self, text: str, into: Locator) -> None:
        self.page.context.grant_permissions(["clipboard-write"])
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        into.press("Control+v")

    def copy(self, prefix: str, said: str = "the moves that are left") -> str:
        self.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.button("Copy").click()
        self.see(f"{prefix}-copied", f"Copied {said}")
        return str(self.page.evaluate("navigator.clipboard.readText()"))

    def see_uncovered(self, part: Locator) -> None:
        """It is wholly on the screen, with nothing over it."""
        expect(part).to_be_in_viewport(ratio=0.98)
        is_on_top = """part => {
            const { x, y, width, height } = part.getBoundingClientRect();
            return part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }"""
        self.assertTrue(part.evaluate(is_on_top))


class LightsOut(GameTest):
    def click(self, *cells: tuple[int, int]) -> None:
        for row, col in cells:
            self.button(f"row {row}, column {col}").click()

    def rows(self) -> list[str]:
        read = """rows => rows.map(row => [...row.querySelectorAll("button")]
            .map(light => Number(light.ariaPressed === "true")).join(""))"""
        return list(self.page.locator("#lights-grid [role=row]").evaluate_all(read))

    @also_in_firefox
    def test_a_toys_board_is_set_light_by_light(self) -> None:
        self.visit("Lights Out")
        self.see("lights-title", "All on · 5×5")
        self.button("Set lights").click()
        self.button("All off").click()
        self.click((1, 1), (1, 2), (3, 3), (2, 1), (3, 3))
        self.button("Solve").click()
        self.see("lights-status", "Try row 1, column 1: 1 click to go")
        self.assertEqual(self.rows(), ["11000", "10000", "00000", "00000", "00000"])
        self.page.reload()
        self.see("lights-title", "Your board")
        self.click((1, 1))
        self.see("lights-status", "All out, in 1 move")
        self.button("Set lights").click()
        self.click((1, 1))
        self.button("Hint").click()
        self.see("lights-status", "No clicks can put out this board")

    def test_pasted_rows_load_at_once(self) -> None:
        self.visit("Lights Out")
        self.paste("0 1 0\r\n1 1\r\n", self.element("lights-text"))
        self.see("lights-setup-error", "ine 2")
        self.see("lights-title", "All on")
        self.paste("0 1 0\r\n1 1 1\r\n", self.element("lights-text"))
        self.see("lights-title", "Pasted board · 2×3")
        self.assertEqual(self.rows(), ["010", "111"])
        self.paste("x-x\n-x-\nx-x", self.button("Solve"))
        self.see("lights-status", "5 lights on")
        self.assertEqual(self.rows(), ["101", "010", "101"])

    def test_the_copied_clicks_clear_the_board_as_it_stands(self) -> None:
        self.visit("Lights Out")
        self.click((1, 1), (2, 3), (3, 3), (5, 2))
        self.button("Solve").click()
        self.see("lights-status", "to go")
        for step in ["Next move", "row 5, column 5", "Undo", "Restart"]:
            status = self.element("lights-status").inner_text()
            copied = self.copy("lights")
            self.assertEqual(after_clicks(self.rows(), copied), set())
            self.assertIn(f": {len(copied.splitlines())} clicks", status)
            self.button(step).click()
            expect(self.element("lights-status")).not_to_have_text(status)

    def test_a_hint_is_for_the_board_as_it_is(self) -> None:
        self.visit("Lights Out")
        self.button("Solve").click()
        self.see("lights-status", "15 clicks to go")
        shown = re.findall(r"row (\d), column (\d)", self.copy("lights"))
        # Its mirror image wins too.
        *mirrored, (row, col) = [(int(row), 6 - int(col)) for row, col in shown]
        self.click(*mirrored)
        self.button("Hint").click()
        self.see("lights-status", f"Try row {row}, column {col}: 1 click to go")
        expect(self.page.locator("#lights-grid .planned")).to_have_count(0)
        self.page.keyboard.press("Enter")
        self.see("lights-status", "All out, in 15 moves")

    def test_the_focus_stays_in_the_game(self) -> None:
        self.visit("Lights Out")
        self.button("Solve").click()
        self.button("Discard").click()
        expect(self.button("Solve")).to_be_focused()
        self.click((3, 3))
        self.page.keyboard.press("h")
        expect(self.page.locator("#lights-grid button.target")).to_be_focused()

    def test_it_is_played_by_keyboard_alone(self) -> None:
        self.press(self.page.get_by_role("link", name="Lights Out"))
        self.see("lights-status", "25 lights on")
        self.tab_to(self.element("lights-size"))
        self.page.keyboard.type("3\n")
        self.see("lights-status", "9 lights on")
        self.tab_to(self.button("row 1, column 1"))
        for key in ["ArrowDown", "End", "Space"]:
            self.page.keyboard.press(key)
        expect(self.button("row 2, column 2")).to_have_attribute(
            "aria-pressed", "false"
        )
        self.see("lights-status", "5 lights on, 1 move.")
        self.press(self.button("Undo"))
        self.see("lights-status", "9 lights on, 0 moves.")
        for made in range(5):
            self.press(self.button("Hint"))
            self.see("lights-status", f": {5 - made} click")
            self.page.keyboard.press("Enter")
            self.see("lights-status", f"{made + 1} move")
        self.see("lights-status", "All out")

    @also_in_firefox
    def test_a_solution_outlasts_a_stray_click_a_reload_and_a_restart(self) -> None:
        self.visit("Lights Out")
        self.element("lights-size").fill("3")
        self.button("New game").click()
        self.see("lights-status", "9 lights on")
        self.button("Solve").click()
        self.see("lights-status", "5 clicks to go")
        self.button("row 1, column 2").click()
        self.see("lights-status", "6 clicks to go")
        self.page.reload()
        for left in range(6, 0, -1):
            self.see("lights-status", f": {left} click")
            self.button("Next move").click()
        self.see("lights-status", "All out, in 7 moves")
        self.button("Restart").click()
        self.see("lights-status", "Try row 1, column 1: 5 clicks to go")

    def test_a_refused_size_leaves_the_game(self) -> None:
        self.visit("Lights Out")
        self.button("row 1, column 1").click()
        self.element("lights-size").fill("99")
        self.button("New game").click()
        self.see("lights-setup-error", "64 a side")
        self.see("lights-status", "22 lights on, 1 move")
        self.element("lights-size").fill("9")
        self.see_nothing_in("lights-setup-error")

    def test_closing_the_tab_ends_its_search_and_its_games(self) -> None:
        self.start_long_search()
        self.visit("Lights Out")
        self.see("lights-status", "25 lights on")
        self.visit("ShapeShifter")
        self.see("shifter-status", "to place")
        self.server.wait_for("searches", 1)
        self.server.wait_for("games", 2)
        self.page.close(run_before_unload=True)
        self.server.wait_for("searches", 0)
        self.server.wait_for("games", 0)


class ShapeShifter(GameTest):
    def load(self, text: str) -> None:
        self.visit("ShapeShifter")
        self.element("shifter-text").click()
        self.page.keyboard.insert_text(text)
        self.button("Load game").click()
        expect(self.element("shifter-text")).to_have_value("")

    def solve_saved_game(self) -> None:
        self.load(json.dumps(SAVED_GAME))
        self.see("shifter-status", "2 shapes to place")
        self.button("Solve").click()
        self.see("shifter-status", "Move 1 of 2: top left corner at row 1, column 1")

    def follow(self, *steps: tuple[str, str]) -> None:
        for name, status in steps:
            self.button(name).click()
            self.see("shifter-status", status)

    @also_in_firefox
    def test_a_pasted_game_is_played_and_stepped_through(self) -> None:
        self.load(json.dumps(SAVED_GAME))
        self.button("Shape 2, with rows 1").click()
        self.see("shifter-status", "2 shapes to place")
        self.button("0, row 2, column 3").click()
        expect(self.button("1, row 2, column 3")).to_be_visible()
        self.follow(
            ("Solve", "no way to win"),
            ("Undo", "2 shapes to place"),
            ("Solve", "Move 1 of 2: top left corner at row 1, column 1"),
            ("Next move", "Move 2 of 2"),
            ("Undo", "Move 1 of 2"),
            ("Next move", "Move 2 of 2"),
            ("Next move", "Solved"),
            ("Restart", "Move 1 of 2"),
        )

    def test_the_next_level_replaces_the_last_and_has_its_own_names(self) -> None:
        self.load(game_page("ash", "elm", "ash"))
        expect(self.button("ash, row 1, column 3")).to_have_text("ash")
        self.see("shifter-cycle", "elmis the goal")
        self.load(game_page("elm", "ash", "ash", "ash"))
        self.see("shifter-status", "3 shapes to place")
        self.follow(("Solve", "Move 1 of 3"), ("Next move", "Move 2 of 3"))
        expect(self.page.get_by_role("button", name="elm, row 1")).to_have_count(2)

    def test_a_refused_text_leaves_the_game_and_gives_way_to_the_next_paste(
        self,
    ) -> None:
        self.solve_saved_game()
        page = game_page("ash", "ash", "ash")
        for text, cause in [
            (page[: page.index("NEXT SHAPES")], "cut off"),
            ("LEVEL 1\nACTIVE SHAPE\nNEXT SHAPE", "source"),
            (json.dumps({**SAVED_GAME, "board": ["220", "0"]}), "row 2"),
        ]:
            self.element("shifter-text").fill(text)
            self.see_nothing_in("shifter-setup-error")
            self.button("Load game").click()
            self.see("shifter-setup-error", cause)
            self.see("shifter-status", "Move 1 of 2")
        self.paste(page, self.element("shifter-text"))
        self.see("shifter-status", "3 shapes to place")

    def test_a_paste_is_the_game_that_is_solved(self) -> None:
        self.visit("ShapeShifter")
        self.see("shifter-title", "Generated level 5")
        self.paste(game_page("elm", "ash", "ash"), self.element("shifter-text"))
        self.follow(("Solve", "Move 1 of 2"))
        self.see("shifter-title", "Pasted game · 1×3")
        content = json.dumps(SAVED_GAME).encode()
        self.element("shifter-file").set_input_files(
            {"name": "<b>7.json", "mimeType": "text/plain", "buffer": content}
        )
        self.see("shifter-title", "<b>7.json · 2×3")

    def test_going_back_to_the_solution_ends_a_search_from_a_wrong_move(self) -> None:
        self.solve_saved_game()
        # The search gets a long one's reply, since no small game takes long.
        endless = f"{self.server.address}api/skeleton/solve?size=15&time=3600"
        self.page.route(
            re.compile("/api/shapeshifter/.*/solve"),
            lambda route: route.continue_(url=endless, post_data=LONG_LIST.read_text()),
        )
        for way_back in ["Back to the solution", "Undo", "Restart"]:
            self.follow(("0, row 2, column 1", "left the"), ("Solve", "Searching"))
            self.server.wait_for("searches", 1)
            self.follow((way_back, "Move 1 of 2"))
            self.server.wait_for("searches", 0)
        self.follow(("Solve", "Move 1 of 2"), ("Next move", "Move 2 of 2"))
        self.server.wait_for("searches", 0)

    def see_in_hand(self, rows: str) -> None:
        name = f"In hand: the shape with rows {rows}"
        expect(self.element("shifter-hand")).to_have_accessible_name(name)

    def test_undo_puts_the_same_shape_back_in_hand(self) -> None:
        self.load(json.dumps(THREE_SHAPES))
        for way_back, in_hand in [("Undo", "1; 1"), ("Restart", "1 1")]:
            self.button("Shape 3, with rows 1; 1").click()
            self.follow(("0, row 2, column 2", "2 shapes"), (way_back, "3 shapes"))
            self.see_in_hand(in_hand)

    def test_a_double_click_places_one_shape(self) -> None:
        self.load(json.dumps(THREE_SHAPES))
        self.button("0, row 2, column 2").dblclick()
        self.follow(("Undo", "3 shapes to place"))
        self.see_in_hand("1 1")

    def test_the_instruction_is_for_the_shape_in_hand(self) -> None:
        self.load(json.dumps(THREE_SHAPES))
        self.follow(
            ("Solve", "Move 1 of 3: top left corner at row 1, column 1"),
            (
                "Shape 3, with rows 1; 1",
                "Move 3 of 3: top left corner at row 1, column 4",
            ),
        )
        expect(self.page.locator("#shifter-moves [aria-current]")).to_have_text(
            "row 1, column 4"
        )
        self.follow(("Next move", "Move 1 of 3"))
        expect(self.button("0, row 2, column 4")).to_be_visible()

    def test_the_focus_stays_in_the_game(self) -> None:
        self.solve_saved_game()
        self.follow(
            ("0, row 2, column 1", "left the"), ("Back to the solution", "Move 1")
        )
        expect(self.button("Next move")).to_be_focused()
        self.follow(("Discard", "2 shapes to place"))
        expect(self.button("Solve")).to_be_focused()

    def test_on_a_phone_each_move_of_a_large_board_is_in_view(self) -> None:
        self.page.set_viewport_size({"width": 360, "height": 640})
        board = [["0"] * 30 for _ in range(24)]
        for row, col in [(22, 28), (22, 29), (1, 27), (2, 27), (20, 0), (12, 14)]:
            board[row][col] = "1"
        shapes = [["11"], ["1", "1"], ["1"], ["1"]]
        rows = ["".join(line) for line in board]
        self.visit("ShapeShifter")
        self.see_uncovered(self.page.locator("#shifter-grid button").first)
        self.button("Another game").click()
        self.see_uncovered(self.element("shifter-text"))
        self.load(
            json.dumps({**SAVED_GAME, "modulus": 2, "board": rows, "shapes": shapes})
        )
        for move, step in enumerate(["Solve"] + 3 * ["Next move"], 1):
            self.follow((step, f"Move {move} of 4"))
            marked = self.page.locator("#shifter-grid :is(.target, .planned)").all()
            for part in [
                *marked,
                self.element("shifter-hand"),
                self.button("Next move"),
            ]:
                self.see_uncovered(part)
        self.assert_no_wider_than(360)

    @also_in_firefox
    def test_a_solution_outlasts_a_wrong_click_and_a_reload(self) -> None:
        self.solve_saved_game()
        for way_back in ["Undo", "Back to the solution"]:
            self.follow(
                ("0, row 2, column 1", "left the solution"), (way_back, "Move 1 of 2")
            )
        self.follow(
            ("0, row 2, column 1", "left the solution"), ("Solve", "no way to win")
        )
        self.page.reload()
        moves = ["row 1, column 1", "row 2, column 2"]
        expect(self.page.locator("#shifter-moves li")).to_have_text(moves)
        self.follow(
            ("Undo", "Move 1 of 2"), ("Next move", "Move 2"), ("Next move", "Solved")
        )

    def test_the_copied_moves_are_in_the_order_of_the_shapes_and_win(self) -> None:
        self.load(json.dumps(THREE_SHAPES))
        self.button("Shape 3, with rows 1; 1").click()
        self.follow(("2, row 1, column 4", "2 shapes"), ("Solve", "Move 1 of 3"))
        left = "1. row 1, column 1\n2. row 3, column 1\n"
        self.assertEqual(self.copy("shifter"), left)
        self.follow(("0, row 2, column 2", "left the solution"))
        whole = self.copy("shifter", "all the moves, from the start")
        self.assertEqual(whole, f"{left}3. row 1, column 4\n")

    def test_a_game_goes_on_after_the_server_has_forgotten_it(self) -> None:
        self.solve_saved_game()
        self.follow(("Next move", "Move 2 of 2"))
        self.server.kill()
        self.button("Next move").click()
        self.see("shifter-error", "did not answer")
        self.see("server-error", "does not answer")
        self.server.start()
        self.see_nothing_in("shifter-error")
        self.follow(("Next move", "Solved"))
        self.server.kill()
        self.server.start()
        self.follow(("Undo", "Move 2 of 2"), ("Undo", "Move 1 of 2"))

    def test_a_move_whose_reply_is_lost_is_made_once(self) -> None:
        def lose_reply(route: Route) -> None:
            route.fetch()
            route.abort()

        self.load(
            json.dumps({**SAVED_GAME, "board": ["11"], "shapes": [["11"], ["11"]]})
        )
        self.see("shifter-status", "2 shapes to place")
        self.follow(("Solve", "Move 1 of 2"))
        self.page.route(
            re.compile("/api/shapeshifter/[0-9a-f]{32}"), lose_reply, times=1
        )
        self.follow(("Next move", "Move 2 of 2"))
        expect(self.button("2, row 1, column 2")).to_be_visible()
        self.follow(("Next move", "Solved"))

    def test_the_move_to_make_is_marked_and_in_view_with_the_shape_in_hand(
        self,
    ) -> None:
        board = ["0" * 13] * 12 + ["0" * 12 + "1", "0" * 11 + "11"]
        self.load(
            json.dumps(
                {"modulus": 2, "goal": 0, "board": board, "shapes": [["01", "11"]]}
            )
        )
        self.see("shifter-status", "1 shape to place")
        self.follow(("Solve", "row 13, column 12"))
        target, hovered = (
            self.button("0, row 13, column 12"),
            self.button("0, row 2, column 2"),
        )
        expect(
            self.page.locator("#shifter-grid button.target")
        ).to_have_accessible_name("0, row 13, column 12")
        expect(self.page.locator("#shifter-grid small.target")).to_have_text(
            ["12", "13"]
        )
        self.button("0, row 1, column 1").hover()
        expect(hovered).to_have_class("preview")
        expect(self.page.locator("#shifter-grid .planned")).to_have_count(3)
        for width, height in [(1366, 650), (390, 720)]:
            self.page.set_viewport_size({"width": width, "height": height})
            self.element("shifter-game").evaluate("card => card.scrollIntoView()")
            for part in [
                target,
                self.element("shifter-hand"),
                self.button("Next move"),
            ]:
                expect(part).to_be_in_viewport(ratio=1)
        colour = "cell => getComputedStyle(cell).backgroundColor"
        for scheme in ("light", "dark"):
            self.page.emulate_media(color_scheme=scheme)
            parts = [
                self.button("1, row 14, column 13"),
                hovered,
                self.element("shifter-game"),
            ]
            planned, *others = [part.evaluate(colour) for part in parts]
            self.assertNotIn(planned, others)
