import { Outlet, Scripts } from "react-router";

export default function Root() {
  return (
    <html lang="en">
      <head>
        <link rel="icon" href="data:," />
      </head>
      <body>
        <header>Garden</header>
        <Outlet />
        <Scripts />
      </body>
    </html>
  );
}
