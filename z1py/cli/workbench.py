import click

from z1py.cli.imports import importing_quickly

_SERVER_COMMAND = "z1.workbench.command"


class _Workbench(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click drops the `--`, and only that tells a command from an address."""
        if "--" in args:
            split = args.index("--")
            args, ctx.meta[_SERVER_COMMAND] = args[:split], args[split + 1 :]
        return super().parse_args(ctx, args)


@click.command("workbench", cls=_Workbench)
@click.argument("address", nargs=-1, metavar="(URL | -- COMMAND...)")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=4100,
    metavar="PORT",
    help="Where the page is served; 0 picks a free one.  [default: 4100]",
)
@click.option("--open", "open_page", is_flag=True, help="Open the page in your browser.")
@click.pass_context
def command(ctx: click.Context, address: tuple[str, ...], port: int, open_page: bool) -> None:
    """Try an MCP server's tools and views in a local page.

    \b
    z1 workbench http://localhost:3000/mcp
    z1 workbench -- node server.js
    """
    words: list[str] | None = ctx.meta.get(_SERVER_COMMAND)
    if len(address) != (1 if words is None else 0):
        raise click.UsageError("Give either the server's URL, or -- and then its command.")

    with importing_quickly():
        import asyncio
        import logging
        import webbrowser

        from z1py.companion.serving import serve
        from z1py.workbench import create_app, page_link

    # The SDK logs a traceback for each fault of the server. The page explains them instead.
    logging.getLogger("mcp").addHandler(logging.NullHandler())
    app = create_app(address[0] if words is None else words)

    def announce(url: str) -> None:
        link = page_link(app, url)
        click.echo(f"The workbench is at {link}")
        if open_page:
            asyncio.get_running_loop().run_in_executor(None, webbrowser.open, link)

    asyncio.run(serve(app, port, announce))
