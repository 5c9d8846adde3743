"""What the simulated crowd says. Every team, player and account here is invented."""

HOME, AWAY = "Brackenford", "Solvenna"
TAG = "#BRAvSOL"
PLAYERS = {
    HOME: ["Tamsford", "Okrelle", "Wynbrook", "Halvic", "Pellarin"],
    AWAY: ["Dorvane", "Quillo", "Marzetta", "Ibrenko"],
}

# For each kind of event: what a telling must match, shouts, and reports. Fields: player, team, rival, score, result.
KINDS = {
    "kick_off": (
        ["kick.?off|kicks off|under way"],
        ["Kick off!", "Under way!", "Kickoff at last", "Here we go"],
        ["{team} against {rival} is under way.", "{player} kicks off for {team} and the final is under way.",
         "The referee whistles for kick off.", "The first half is under way in light rain."],
    ),
    "goal": (
        ["{player}"],
        ["GOAL!", "GOOOOAL {player}!", "{player}!!!", "What a goal", "{score}!", "Goal {team}!"],
        ["{player} scores for {team} with a {finish}, and it is {score}.", "{player} makes it {score} with a {finish}.",
         "The {rival} keeper had no chance with that {finish}.", "{player} was left unmarked and {team} have a goal.",
         "That goal came from a quick counter down the wing."],
    ),
    "yellow_card": (
        ["{player}", "yellow|book"],
        ["Yellow card {player}", "{player} booked", "Yellow for {player}", "Clear yellow"],
        ["{player} gets a yellow card for a late tackle.", "{player} is booked and misses the next match.",
         "The referee shows {player} a yellow card."],
    ),
    "red_card": (
        ["{player}", "red|sent off"],
        ["RED CARD!", "{player} sent off!", "Straight red!", "Red card {player}"],
        ["{player} is sent off, and {team} are down to ten.", "The referee shows {player} a red card for a high elbow.",
         "Replays show that the elbow was deliberate."],
    ),
    "half_time": (
        ["half.?time"],
        ["Half time", "HT {score}", "Halftime!", "Half time already"],
        ["At half time it is {result}.", "The half time whistle goes after an open first half.",
         "{team} had most of the possession before the break."],
    ),
    "full_time": (
        ["full.?time|final whistle"],
        ["Full time!", "FT {score}", "Champions!", "Final whistle!"],
        ["It is full time, and it ends {result}.", "{team} lift the cup at the final whistle.",
         "{rival} pushed until the end but ran out of time."],
    ),
}  # fmt: skip
CHEERS = "Wow Oh Yes No Whoa Ah Yay Ugh Okay Woo Yeah Haha Man Crazy Woah Unbelievable"
FINISHES = ["low drive", "diving header", "curling free kick", "close volley", "neat chip"]

# Chatter takes one word from each list, so that few posts repeat three words in a row.
CHATTER = [
    "My Our Their Your His Her That This Every Another One Some",
    "neighbour cousin landlord dentist flatmate uncle teacher barber sister coach mascot steward pundit drummer "
    "captain winger physio commentator waiter driver nephew grandad boss postman plumber baker pilot florist",
    "brought wants found ordered dropped likes forgot sold painted borrowed shared spilled needs hid fixed carried "
    "bought hates praised packed swapped burned ironed posted",
    "cold loud green spare cheap giant tiny lucky soggy fancy old striped warm odd shiny wobbly spicy vintage purple "
    "plastic woolly homemade enormous dusty",
    "pies scarves drums flags noodles seats tickets banners hats chips socks trumpets radios crisps boots pancakes "
    "posters cushions lanterns pretzels umbrellas dumplings mittens kazoos",
    "tonight. again. earlier. today. upstairs. outside. somehow. downtown. yesterday. apparently. nearby. twice.",
]
FOREIGN_CHATTER = [
    "Mi Tu Su Ese Este Otro",
    "vecino primo abuelo hermano amigo portero profesor camarero sobrino panadero",
    "quiere compró vende busca trajo perdió pintó lleva pidió guarda",
    "los unos sus estos mis",
    "tambores gorros globos bocadillos carteles cojines zapatos paraguas helados pañuelos",
    "ahora hoy aquí también ya",
]
SPAM = [
    "Win a free shirt, follow us and click here",
    "Watch free in HD, sign up now",
    "Cheap tickets, promo code inside",
]
