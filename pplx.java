///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Perplexity from the terminal, from scripts and from any MCP client.
//JAVA 25+
//CDS
//SOURCES lib/cli/all/package-info.java
package app;

public class pplx {
  public static void main(String[] args) {
    lib.cli.Cli.main(lib.cli.all.Programs.pplx(), args);
  }
}
