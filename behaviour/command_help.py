"""What `ethostate --help` says: the commands, in the order in which a person meets them."""

COMMANDS = {
    "In a browser": {
        "start": "Run Ethostate on this computer, and print a link that signs you in",
        "link": "Print another such link",
    },
    "Without a browser": {
        "simulate": "Write a simulated study, to try things on",
        "inspect": "Show what is read from your files, and what is dropped or assumed",
        "fit": "Fit a model, and write its tables and its report to a folder",
        "name": "Rename or merge a fit's states",
        "assess": "Count a fit's time in another band of heights, or at other sites",
        "apply": "Give new data their states by a finished fit",
        "rerun": "Repeat a fit from its zip, and compare the tables",
    },
    "To keep your data": {
        "backup": "Write all projects, files and results to one zip",
        "verify": "Check that a backup, or the installation, is whole",
        "restore": "Put a backup into an empty installation",
        "upgrade": "Bring the stored data up to this version",
    },
    "For a lab's server": {
        "administrator": "Make an account an administrator",
        "token": "Print a new token for the REST API",
        "worker": "Run a worker for fits or for readings",
        "alive": "Tell Docker Compose whether a worker is at work",
        "secret": "Write a generated password for Docker Compose",
    },
}


def overview() -> str:
    lines = ["Ethostate turns GPS tracks and ethograms into behaviour.", ""]
    lines += ["usage: ethostate COMMAND [OPTIONS]", ""]
    for purpose, commands in COMMANDS.items():
        lines += [f"{purpose}:", *(f"  {it:15}{what}" for it, what in commands.items()), ""]
    return "\n".join([*lines, "For a command's options, run: ethostate COMMAND --help"])
