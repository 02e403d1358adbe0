//FILES lib/cli/all/completion.sh=completion.sh
//FILES lib/cli/all/completion.bash=completion.bash
//FILES lib/cli/all/completion.zsh=completion.zsh
//FILES lib/cli/all/completion.fish=completion.fish
//SOURCES CompletionCommand.java
//SOURCES Offers.java
//SOURCES Programs.java

/** Every command and backend under one name. */
@NullMarked
package lib.cli.all;

import org.jspecify.annotations.NullMarked;
