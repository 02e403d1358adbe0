///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Perplexity from the terminal, from scripts and from any MCP client.
//JAVA 25+
//CDS
//SOURCES lib/cli/package-info.java lib/cli/setup/package-info.java lib/cli/key/package-info.java
//SOURCES lib/cli/pages/package-info.java lib/cli/api/package-info.java lib/cli/subscription/package-info.java
//SOURCES lib/cli/mcp/package-info.java lib/cli/all/package-info.java
package app;

public class pplx {
  public static void main(String[] args) {
    lib.cli.Cli.main(lib.cli.all.Programs.pplx(), args);
  }
}
