/**
 * MCP tools and transports over guarded databases. Start at {@link dev.sqlveil.mcp.ToolServer}. An
 * application that serves HTTP also requires {@code org.eclipse.jetty.ee11.servlet}.
 */
@SuppressWarnings("requires-automatic")
module dev.sqlveil.mcp {
  requires transitive dev.sqlveil.guard;
  requires com.fasterxml.jackson.databind;
  requires io.modelcontextprotocol.sdk.mcp.core;
  requires io.modelcontextprotocol.sdk.mcp.json.jackson2;
  requires org.reactivestreams;
  requires org.slf4j;
  requires reactor.core;
  requires static org.eclipse.jetty.ee11.servlet;

  exports dev.sqlveil.mcp;
}
