export default `
-- What each MCP server last offered, so that it need not be started to be listed.
CREATE TABLE mcpCatalogs (
  server TEXT PRIMARY KEY,
  origin TEXT NOT NULL, -- a hash of its command line or address
  catalog TEXT NOT NULL
) STRICT;
`;
