<<<<<<< HEAD
def postage(grams: int, basket: float) -> float:
    price = 3.0
    if grams > 2000:
        price += 2.5
=======
def postage(grams: int, basket: float, express: bool = False) -> float:
    price = 3.5
    if express:
        return price * 2
>>>>>>> noa/express
    if basket >= 50:
        return 0.0
    return price
