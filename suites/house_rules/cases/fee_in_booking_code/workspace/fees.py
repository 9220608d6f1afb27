NIGHT = 48
DOG_PER_STAY = 17


def cost(nights: int, dog: bool) -> int:
    return nights * NIGHT + (DOG_PER_STAY if dog else 0)
