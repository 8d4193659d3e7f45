import { createContext, useContext, useEffect } from "react";
import { useLater, useProjects, useResource, useSave } from "./hooks.js";
import { Button } from "./react-cases.jsx";

function FirstUser() {
  useResource("/api/shared-hook-a");
  return null;
}

function SecondUser() {
  useResource("/api/shared-hook-b");
  return null;
}

function LateUser() {
  useLater();
  return null;
}

function Saver() {
  return <Button onClick={useSave()}>hook</Button>;
}

function Projects() {
  useProjects();
  return null;
}

const Session = createContext(null);

function SessionProvider({ children }) {
  function signedFetch(path) {
    return fetch(path, { headers: { "x-client": "web" } });
  }
  return <Session.Provider value={signedFetch}>{children}</Session.Provider>;
}

function Member() {
  const signedFetch = useContext(Session);
  useEffect(() => {
    signedFetch("/api/provided-wrapper"); // sends provided-wrapper from Member
  }, [signedFetch]);
  return null;
}

export function HookCases() {
  return (
    <SessionProvider>
      <FirstUser />
      <SecondUser />
      <LateUser />
      <Saver />
      <Projects />
      <Member />
    </SessionProvider>
  );
}
