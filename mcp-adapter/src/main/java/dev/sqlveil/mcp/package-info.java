/** MCP tools and transports over guarded databases. Start at {@link dev.sqlveil.mcp.ToolServer}. */
@NullMarked
package dev.sqlveil.mcp;

import org.jspecify.annotations.NullMarked;
