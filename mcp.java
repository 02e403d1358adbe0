///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Perplexity as an MCP server on stdio.
//JAVA 25+
//CDS
//SOURCES lib/cli/package-info.java lib/cli/setup/package-info.java lib/cli/key/package-info.java
//SOURCES lib/cli/pages/package-info.java lib/cli/subscription/package-info.java lib/cli/mcp/package-info.java
package app;

public class mcp {
  public static void main(String[] args) {
    lib.cli.Cli.main(lib.cli.mcp.Mcp.program(), args);
  }
}
