const HtmlPlugin = require("html-webpack-plugin");

module.exports = {
  mode: "development",
  devtool: "eval-source-map",
  entry: "./src/main.js",
  plugins: [new HtmlPlugin()],
  devServer: { host: "localhost", client: { webSocketURL: "auto://0.0.0.0:0/ws" } },
};
