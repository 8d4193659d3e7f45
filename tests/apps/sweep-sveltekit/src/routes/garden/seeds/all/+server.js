export const GET = () => Response.json(["Bean", "Pea"]);
