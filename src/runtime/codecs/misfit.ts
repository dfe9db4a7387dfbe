/** What a codec gives for a value that does not fit. Returning it is far cheaper than throwing. */
export const misfit: unique symbol = Symbol("misfit");
