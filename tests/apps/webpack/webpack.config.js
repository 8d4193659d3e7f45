const HtmlWebpackPlugin = require("html-webpack-plugin");

module.exports = {
  mode: "development",
  context: __dirname,
  plugins: [new HtmlWebpackPlugin({ template: "index.html" })],
  devServer: { host: "localhost" },
};
