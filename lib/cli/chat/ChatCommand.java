package lib.cli.chat;

import lib.cli.AskCommand;

/** A question, with the chat and agent mode on offer. */
public class ChatCommand extends AskCommand {}
