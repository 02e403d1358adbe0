///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Perplexity through your own subscription: a question, or the chat.
//JAVA 25+
//CDS
//SOURCES lib/cli/package-info.java lib/cli/setup/package-info.java lib/cli/key/package-info.java
//SOURCES lib/cli/pages/package-info.java lib/cli/subscription/package-info.java
package app;

public class ui {
  public static void main(String[] args) {
    lib.cli.Cli.main(lib.cli.subscription.Subscription.program(), args);
  }
}
