//DESCRIPTION Compiles the six scripts and the library as one, and publishes that. Run .ci/release.
//JAVA 25+
//COMPILE_OPTIONS -J-XX:TieredStopAtLevel=1
//SOURCES ../*.java ../lib/**/*.java
package lib.release;

class release {
  public static void main(String[] args) {
    System.exit(PublishedCatalog.run(java.util.List.of(args)));
  }
}
