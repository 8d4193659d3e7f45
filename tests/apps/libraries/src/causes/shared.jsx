import axios from "axios";

export async function read(path) {
  const reply = await fetch(`/api/${path}`);
  if (!reply.ok) throw Error("refused");
  return reply.json();
}

// As in a generated client, nothing awaits the request.
const request = (options) =>
  new Promise((resolve, reject) => setTimeout(() => axios(options).then(resolve, reject)));

export const PlantService = {
  create: (data) => request({ method: "POST", url: "/api/pflanzen", data }),
};

export function Button(props) {
  return <button type="button" {...props} />;
}
