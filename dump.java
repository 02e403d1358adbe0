///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Prints the Accessibility tree of the Perplexity app for macOS.
//JAVA 25+
//CDS
//SOURCES lib/cli/package-info.java lib/cli/mac/package-info.java
package app;

public class dump {
  public static void main(String[] args) {
    lib.cli.Cli.main(new lib.cli.Program(lib.cli.mac.Mac.dump()), args);
  }
}
