///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Perplexity's REST API: cited answers, search and research as JSON.
//JAVA 25+
//CDS
//SOURCES lib/cli/package-info.java lib/cli/setup/package-info.java lib/cli/key/package-info.java
//SOURCES lib/cli/pages/package-info.java lib/cli/api/package-info.java
package app;

public class api {
  public static void main(String[] args) {
    lib.cli.Cli.main(lib.cli.api.Api.program(), args);
  }
}
