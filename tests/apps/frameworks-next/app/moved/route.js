// Next builds `request.url` from its own address, whatever the Host header says.
export function GET(request) {
  return Response.redirect(new URL("/action", request.url), 307);
}
