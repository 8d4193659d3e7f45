"""Which of the server's questions the page shows, as calls come and go."""

from tests.harness.waiting import free_port
from tests.harness.workbench import FAULTY, SHOP, http_server


async def start(page, request_id, tool, **arguments):
    command = {"do": "tool", "name": tool, "arguments": arguments}
    await page.socket.send_json({"id": request_id, "command": command})


async def test_a_running_calls_question_goes_before_one_that_an_ended_call_left(
    page_for, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    page = await page_for(FAULTY)
    await page.ask(do="tool", name="ask", arguments={"message": "left", "waits": False})
    await start(page, 100, "ask", message="wanted", waits=True)

    questions = await page.sees("questions", lambda questions: len(questions) == 2)

    assert [question["params"]["message"] for question in questions] == ["wanted", "left"]


async def test_over_http_a_question_outlasts_the_cancelling_of_another_call(page_for, tmp_path):
    port = free_port()
    with http_server([*SHOP, str(port)], port, tmp_path):
        page = await page_for(f"127.0.0.1:{port}")
        await page.ask(do="set_revision", revision="2025-11-25")
        await start(page, 100, "show_cart", gate="never")
        await start(page, 101, "greet")
        [question] = await page.sees("questions")
        await page.socket.send_json({"id": 100})
        await page.ask(do="tool", name="echo_request")

        answer = await page.ask(do="answer", question=question["id"], action="decline")

    assert "problem" not in answer
