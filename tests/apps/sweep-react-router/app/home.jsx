import { Link } from "react-router";

export default function Home() {
  return <Link to="/beds/7">The north bed</Link>;
}
