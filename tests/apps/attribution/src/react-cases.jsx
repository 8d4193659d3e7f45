import { Component, forwardRef, memo, useEffect, useLayoutEffect } from "react";
import { api, apiWithToken, listOrders, loadReport, pause, xhr } from "./api.js";

export function Button(props) {
  return <button type="button" className="send" {...props} />; // writes the button
}

function Effect() {
  useEffect(() => {
    fetch("/api/effect"); // sends effect from Effect
  }, []);
  return null;
}

function LayoutEffect() {
  useLayoutEffect(() => {
    xhr("/api/layout-effect"); // sends layout-effect from LayoutEffect
  }, []);
  return null;
}

function ComputedUrl({ address }) {
  useEffect(() => {
    api(address); // sends computed from ComputedUrl
  }, [address]);
  return null;
}

function Handler() {
  function send() {
    api("/api/handler"); // sends handler from Handler
  }
  return <Button onClick={send}>handler</Button>;
}

function AfterAwait() {
  async function send() {
    await api("/api/before-await"); // sends before-await from AfterAwait
    await api("/api/after-await"); // sends after-await from AfterAwait
    await apiWithToken("/api/awaiting-wrapper"); // sends awaiting-wrapper from AfterAwait
  }
  return <Button onClick={send}>after await</Button>;
}

function Timers() {
  useEffect(() => {
    setTimeout(() => {
      api("/api/timer"); // sends timer from Timers
    }, 5);
    setTimeout(loadReport, 5); // sends timer-given-a-function from Timers
    pause(5).then(() => {
      api("/api/then"); // sends then from Timers
    });
  }, []);
  return null;
}

function Retry() {
  useEffect(() => {
    api("/api/failing/retry").catch(() => {}); // sends failing/retry from Retry
  }, []);
  return null;
}

function Service() {
  useEffect(() => {
    listOrders(); // sends service from Service
  }, []);
  return null;
}

function Events() {
  useEffect(() => {
    const source = new EventSource("/api/events"); // sends events from Events
    source.onerror = () => source.close();
  }, []);
  return null;
}

class Classic extends Component {
  componentDidMount() {
    api("/api/class-mount"); // sends class-mount from Classic
  }

  send = () => {
    api("/api/class-handler"); // sends class-handler from Classic
  };

  render() {
    return <Button onClick={this.send}>class</Button>;
  }
}

const Memoised = memo(function Memoised() {
  useEffect(() => {
    api("/api/memo"); // sends memo from Memoised
  }, []);
  return null;
});

const Forwarding = forwardRef(function Forwarding(_props, ref) {
  useEffect(() => {
    api("/api/forward-ref"); // sends forward-ref from Forwarding
  }, []);
  return <i ref={ref} />;
});

export function ReactCases() {
  return (
    <>
      <Effect />
      <LayoutEffect />
      <ComputedUrl address="/api/computed" />
      <Handler />
      <AfterAwait />
      <Timers />
      <Retry />
      <Service />
      <Events />
      <Classic />
      <Memoised />
      <Forwarding />
    </>
  );
}
