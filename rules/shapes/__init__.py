"""What concealed tiles can become: shanten, waits and the readings of a complete hand."""
