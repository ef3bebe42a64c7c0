-- A run file. JSON columns hold arrays in the field order of the type that is named.
CREATE TABLE run (
    created TEXT NOT NULL,
    settings TEXT NOT NULL      -- JSON: MatchSettings, with the rules in full and the seed
);
CREATE TABLE players (
    id INTEGER PRIMARY KEY,     -- from 0, in the order given
    name TEXT NOT NULL,
    spec TEXT,                  -- NULL for an object passed from Python
    options TEXT NOT NULL       -- JSON: the other fields of its Entrant
);
CREATE TABLE hands (
    game INTEGER NOT NULL,
    number INTEGER NOT NULL,
    sample INTEGER NOT NULL,
    dealer TEXT NOT NULL,
    round_wind TEXT NOT NULL,
    streak INTEGER NOT NULL,
    dice TEXT NOT NULL,         -- JSON
    wall TEXT NOT NULL,
    copies TEXT NOT NULL,       -- JSON
    moves TEXT NOT NULL,        -- JSON: Move
    outcome TEXT NOT NULL,      -- JSON: {wins, payments}
    timeline TEXT NOT NULL,     -- JSON: Timeline
    replays TEXT NOT NULL,      -- JSON: why each earlier try at the hand was void
    PRIMARY KEY (game, number)
);
CREATE TABLE seats (
    game INTEGER NOT NULL,
    number INTEGER NOT NULL,
    seat INTEGER NOT NULL,      -- 0 to 3 for E S W N
    player INTEGER NOT NULL REFERENCES players,
    score INTEGER NOT NULL,
    won INTEGER NOT NULL,
    timeouts INTEGER NOT NULL,
    illegal INTEGER NOT NULL,
    crashes INTEGER NOT NULL,
    first_fault TEXT,
    PRIMARY KEY (game, number, seat)
) WITHOUT ROWID;
